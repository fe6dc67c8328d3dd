"""Controls, charts and downloads that several pages share."""

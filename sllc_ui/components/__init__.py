"""Controls, charts and downloads that several pages share."""

import gc

# Every page starts here. At the usual threshold, the collector keeps walking the libraries as they load.
gc.set_threshold(50_000)

"""The sections of the Theory page. The lessons borrow their exhibits."""

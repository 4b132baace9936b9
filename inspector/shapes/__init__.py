"""Any source's geometry, in the one form that the view and the checks take."""

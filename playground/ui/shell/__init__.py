"""What surrounds the labs: bars, menus and the data panel."""

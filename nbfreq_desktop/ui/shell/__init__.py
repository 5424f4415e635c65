"""The window around the places: menus, rail, bar, rows and start screen."""

"""What is on every page: the visitor's state, the navigation, the sidebar and Share."""

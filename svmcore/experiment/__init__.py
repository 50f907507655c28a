"""The experiment that a visitor sets up, its fitted result, and its link and file formats."""

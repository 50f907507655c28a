"""The parts of the Streamlit interface that the pages are built from."""

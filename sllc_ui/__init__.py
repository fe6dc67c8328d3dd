"""The front ends: the Streamlit pages and the command line."""

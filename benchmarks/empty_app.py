"""The yardstick: a Streamlit app with one slider and nothing to compute."""

import streamlit as st

st.text(f"beta is {st.select_slider('beta', range(31), 15, key='beta')}")

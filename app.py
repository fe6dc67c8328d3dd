"""SLLC Explorer: Streamlit's pages, and the routes that answer them."""

import streamlit as st

from sllc_ui.pages import frame
from sllc_ui.server import capacity, guards
from sllc_ui.server.lifespan import lifespan
from sllc_ui.server.routes import routes


def main() -> None:
    if capacity.admit():
        frame.show()
    else:
        capacity.show_full_page()


app = st.App(main, routes=routes(), middleware=guards.middleware() + capacity.middleware(), lifespan=lifespan)

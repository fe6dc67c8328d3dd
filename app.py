"""SLLC Explorer: Streamlit's pages, and the routes that answer them."""

import streamlit as st
from starlette.middleware import Middleware

from sllc_ui.pages import frame
from sllc_ui.server import capacity, guards, turns
from sllc_ui.server.lifespan import lifespan
from sllc_ui.server.routes import routes


def main() -> None:
    turns.let_next_in()
    if capacity.admit():
        frame.show()
    else:
        capacity.show_full_page()


middleware = [*guards.middleware(), *capacity.middleware(), Middleware(turns.InTurn)]
app = st.App(main, routes=routes(), middleware=middleware, lifespan=lifespan)

"""Theory's sections are scenes of the course. A link to one opens it, on the link's own settings."""

import streamlit as st

from sllc_ui.components import shell
from sllc_ui.pages.lessons.course import LESSONS

query = st.query_params.to_dict()
section = query.pop("section", "")
scene = {"lesson": section if section in LESSONS else "goodness", "answer": "1"}
st.switch_page(shell.PAGES["Lessons"], query_params={"v": "1"} | query | scene)

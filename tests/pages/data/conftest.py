import pytest
from streamlit.testing.v1 import AppTest

from sllc_ui.cli.serve import APP


@pytest.fixture
def open_page():
    """Opens the Data page, or Explore, as a new visitor who follows a link with this query."""

    def opened(query, page="pages/Data.py"):
        app = AppTest.from_file(str(APP), default_timeout=60)
        if page:
            app.switch_page(page)
        app.query_params.update(query)
        assert not app.run().exception
        return app

    return opened

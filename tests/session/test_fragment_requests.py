"""On Streamlit's real runtime, since a browser meets this moment only by rare chance."""

import subprocess
import sys

PAGE = """
import streamlit as st
st.fragment(lambda: st.text("the fragment"))()
st.text("the last words")
"""

SERVER = """
import asyncio, sys
from types import SimpleNamespace
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from sllc_ui.streamlit_private import screen_fragment_requests

async def main():
    done = asyncio.Event()

    def show(message):
        print(message.delta.new_element.text.body)
        if message.script_finished == message.FINISHED_FRAGMENT_RUN_SUCCESSFULLY:
            done.set()

    runtime = Runtime(RuntimeConfig(sys.argv[1], MemoryMediaFileStorage(""), MemoryUploadedFileManager("")))
    await runtime.start()
    screen_fragment_requests()
    name = runtime.connect_session(SimpleNamespace(write_forward_msg=show, client_context=None), {})
    session = runtime._session_mgr.get_session_info(name).session
    session.request_rerun(ClientState())
    session._scriptrunner._script_thread.join()  # the loop waits too, so it has passed nothing on
    (fragment,) = session._fragment_storage._fragments
    session.request_rerun(ClientState(fragment_id=fragment))
    await done.wait()

asyncio.run(main())
"""


def test_a_fragments_request_just_after_a_run_loses_none_of_the_page(tmp_path):
    (page := tmp_path / "page.py").write_text(PAGE)
    done = subprocess.run([sys.executable, "-c", SERVER, page], capture_output=True, text=True, timeout=120)
    assert "the fragment" in done.stdout, done.stderr
    assert "the last words" in done.stdout

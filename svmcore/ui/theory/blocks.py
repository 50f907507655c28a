"""A derivation's blocks as Streamlit elements."""

from collections.abc import Iterable

import streamlit as st

from svmcore.theory.derivation.document import Block, Code, Formula, Table, Text
from svmcore.theory.derivation.markdown import MAX_COLUMNS, block_markdown, runs_markdown
from svmcore.ui.widgets.text import literal


def show_blocks(blocks: Iterable[Block]) -> None:
    """All but the details, which have a place of their own."""
    for block in blocks:
        match block:
            case Text():
                st.markdown(block_markdown(block, literal))
            case Formula():
                st.markdown(block_markdown(block, literal), text_alignment="center")
            case Code():
                st.code(block.source, language="python")
            case Table():
                for table in block.slices(MAX_COLUMNS):
                    cells = {
                        heading: [runs_markdown([cell], literal) for cell in column]
                        for heading, column in table.columns.items()
                    }
                    st.table(cells, border="horizontal", hide_header=False, alt=table.title)

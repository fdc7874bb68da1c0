"""The course as a whole: its lessons' titles, and the parts that lesson 00's map puts them in."""

import re
from typing import Any

from helpers.paths import GLOSSARY, edition

type Page = dict[str, Any]
_TITLE = re.compile(r"# (?:\d+ · )?(.+)\n")
_MINUTES = re.compile(r"^\*[^*\d]*(\d+)", re.MULTILINE)
_TABLE = re.compile(r"^\| *(.+?) *\|.*\n\|[-: |]+\n((?:\|.*\n?)+)", re.MULTILINE)
_LESSON_ROW = re.compile(r"^\| *\[.+?\]\((\w+)\.ipynb\) *\| *(.+?) *\|", re.MULTILINE)
_LINKS_AT_FOOT = re.compile(r"^---\n.*\.ipynb\).*\s*\Z", re.MULTILINE)


def course(language: str, pages: list[Page], english: list[Page]) -> dict[str, Any]:
    """The lessons in order, the same by part, the figure for the front page, and the glossary."""
    for page, original in zip(pages, english, strict=True):
        _describe(page, original)
    first, glossary = pages[0], (edition(language) / GLOSSARY.name).read_text(encoding="utf-8")
    by_name, parts = {page["name"]: page for page in pages[1:]}, []
    prose = "\n\n".join(block["source"] for block in first["blocks"] if block["kind"] == "text")
    for heading, body in _TABLE.findall(prose):
        if rows := _LESSON_ROW.findall(body):
            parts.append({"name": heading, "lessons": [name for name, _ in rows]})
            for name, question in rows:
                by_name.pop(name)["question"] = question
    parts[-1]["lessons"] += by_name  # any that the map leaves out
    opening = next(block for block in first["blocks"] if "scene" in block.get("figure", {}))
    return {"lessons": pages, "parts": parts, "opening": opening, "glossary": _titled(glossary)}


def _titled(markdown: str) -> dict[str, str]:
    title = _TITLE.match(markdown)
    if not title:
        raise ValueError(f"A page must begin with its title, not with {markdown[:40]!r}.")
    return {"title": title[1], "source": markdown[title.end() :]}


def _describe(page: Page, original: Page) -> None:
    """Move the title out of the first cell, and drop the links that end the last."""
    texts = [block for block in page["blocks"] if block["kind"] == "text"]
    texts[0] |= _titled(texts[0]["source"])
    texts[-1]["source"] = _LINKS_AT_FOOT.sub("", texts[-1]["source"])
    minutes = _MINUTES.search(original["blocks"][0]["source"])  # a translation may put another number first
    page |= {"title": texts[0].pop("title"), "minutes": minutes and int(minutes[1])}

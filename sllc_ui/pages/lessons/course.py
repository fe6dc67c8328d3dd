"""The slides that a short link can name."""

from sllc_core.course.contents import SLIDES

LESSONS = SLIDES

"""Lessons: the talk as ten short experiments."""

from sllc_ui import cache, controls, shell
from sllc_ui.lessons import course, panels
from sllc_ui.theory import exhibit

course.expand_short_link()
shell.start("Lessons")
lesson = course.opened()
if lesson is None:
    panels.contents()
else:
    settings = controls.sidebar()
    panels.heading(lesson)
    exhibit.introduce(lesson.idea, lesson.formulas)
    panels.question(lesson)
    with shell.refusals():
        problem = exhibit.chosen_problem(cache.run(settings))
        exhibit.show(lesson.name, lesson.exhibit(problem), problem)
    panels.explanation(lesson)

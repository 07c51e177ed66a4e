"""Self-contained HTML pages, from the Jinja templates beside this file."""

from functools import cache
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined

from seedlex import __version__


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("seedlex.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters["number"] = lambda value, spec=",": "–" if value is None else format(value, spec)
    return environment


def render_page(template: str, **values: object) -> str:
    """Fill a template. Every value is escaped, so that users' text stays text."""
    return _environment().get_template(template).render(values)


def framed(page: str) -> str:
    """A page inside a frame, so that its styles leave the notebook around it alone."""
    return f'<iframe sandbox srcdoc="{escape(page)}" style="width:100%;height:640px;border:0"></iframe>'

from tests.html.conftest import browser, show

__all__ = ["browser", "show"]

"""Where each pane goes."""

from textual.geometry import Region

MAIN = ("tree", "timeline", "inspector")
_HEADER = 2
_SIDE_BY_SIDE = 140


def arrange(width: int, height: int, focus: str, beside: str, *, zoomed: bool) -> dict[str, Region]:
    """`beside`: the pane that was focused last of those that share the screen with the inspector."""
    top = _HEADER if height > 6 else 1 if height > 3 else 0
    body = Region(0, top, width, max(0, height - top - 1))
    frame = {"header": Region(0, 0, width, top), "footer": Region(0, max(0, height - 1), width, 1)}
    if zoomed or width < 80 or height < 24 or focus in ("log", "reader", "api"):
        return {**frame, focus: body}
    if width >= _SIDE_BY_SIDE:
        return {**frame, **_wide(body, focus, beside)}
    inspector = "picker" if focus == "picker" else "inspector"
    # The inspector takes more of a short screen when it is the one being read.
    share = 0.3 if focus == "inspector" and height < 36 else 0.43
    upper, lower = body.split_horizontal(round(body.height * share))
    if beside == "problems":
        return {**frame, "problems": upper, inspector: lower}
    tree, timeline = upper.split_vertical(round(width * (0.41 if focus == "timeline" else 0.59)))
    return {**frame, "tree": tree, "timeline": timeline, inspector: lower}


def _wide(body: Region, focus: str, beside: str) -> dict[str, Region]:
    panes, strip = body.split_horizontal(-max(6, body.height // 4))
    left, inspector = panes.split_vertical(round(body.width * 0.58))
    regions = {"picker" if focus == "picker" else "inspector": inspector, "log": strip}
    if beside == "problems":
        return {**regions, "problems": left}
    tree, timeline = left.split_vertical(round(left.width * (0.38 if focus == "timeline" else 0.48)))
    return {**regions, "tree": tree, "timeline": timeline}

"""Comparing JSON so that additions pass, and removals, renames and other values do not."""


def losses(old, new, *, free=(), growing=(), place=""):
    """A line for each part of `old` that `new` lacks.

    Under a key in `free`, only the value's type must stay. A list under a key in `growing` may
    gain items; any other keeps its length. The order of a list is not compared.
    """

    def compare(old, new, place, key):
        if type(old) is not type(new):
            return [f"{place}: was {old!r}, is {new!r}"]
        if isinstance(old, dict):
            return [
                line
                for name, value in old.items()
                for line in (
                    compare(value, new[name], f"{place}.{name}", name)
                    if name in new
                    else [f"{place}.{name}: is gone"]
                )
            ]
        if isinstance(old, list):
            if (old and not new) or (len(old) != len(new) and key not in growing):
                return [f"{place}: had {len(old)} items, has {len(new)}"]
            return [
                line
                for n, item in enumerate(old)
                for line in min((compare(item, x, f"{place}[{n}]", key) for x in new), key=len)
            ]
        return [] if old == new or key in free else [f"{place}: was {old!r}, is {new!r}"]

    return compare(old, new, place, None)

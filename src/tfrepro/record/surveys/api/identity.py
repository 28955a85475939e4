"""Whether another name is, on a release, the very object that a lost name was."""

from tfrepro.record.surveys.api.names import Found, Names, Releases


def same_object_on(names: Names, lost: str, worked_on: Releases, other: str) -> Releases:
    """Find the releases on which `other` has the definition that `lost` had where it last worked.

    It is not enough that the two were once one object. On 1.15, `tf.image.resize_images` and
    `tf.image.resize` both were `image_ops_impl:resize_images`. On 2.0, `tf.image.resize` is
    `resize_images_v2`, which gives other numbers, and only `compat.v1` has the old function.
    """
    ours, theirs = names.lookup(lost), names.lookup(other)
    worked = [index for index in range(len(names.releases)) if worked_on >> index & 1]
    if not worked:
        return 0
    same = 0
    for index in range(len(names.releases)):
        # For a release that is older than the name, its first release is the nearest.
        nearest = max((each for each in worked if each <= index), default=worked[0])
        definition = _definition(names, ours, nearest)
        if definition and definition == _definition(names, theirs, index):
            same |= 1 << index
    return same


def _definition(names: Names, found: Found, index: int) -> str:
    """Name what something is on one release. Empty if the survey did not look into it."""
    node = next((node for node, on in found.nodes.items() if on >> index & 1), "")
    if not node.startswith("keras"):
        return node
    # Keras has been three libraries, which have some of their paths in common.
    if names.within(">=2.16") >> index & 1:
        library = "Keras 3"
    elif names.within(">=2.5") >> index & 1:
        library = "Keras 2"
    else:
        library = "standalone Keras"
    # Keras 2.13 only moved its files into `src`.
    return f"{library} {node.replace('keras.src', 'keras', 1)}"

"""Extends a secrecy marker from its line to all the text that belongs with that line."""

from dataclasses import replace

from sheets.document.markdown.blocks import BOLD_PATTERN, Block, BlockKind
from sheets.document.sheet import Secrecy

MAX_LABEL_WORD_COUNT = 4


def join_secret_lines(blocks: list[Block]) -> list[Block]:
    """Join the lines of each wrapped text that has a marker on any of them.

    Without a marker a line break still ends a truth, since a wrong split then reveals nothing.
    """
    groups: list[list[Block]] = []
    for block in _attach_standalone_markers(blocks):
        if groups and _is_wrapped_line(block, groups[-1]):
            groups[-1].append(block)
        else:
            groups.append([block])
    joined_blocks = []
    for group in groups:
        if secrecy := max(block.secrecy for block in group):
            text = " ".join(block.text for block in group).strip()
            joined_blocks.append(replace(group[0], text=text, secrecy=secrecy))
        else:
            joined_blocks += group
    return joined_blocks


def propagate_secrecy(blocks: list[Block]) -> None:
    """Raise each block's secrecy to that of its ancestors, since sheets have no nesting."""
    secret_ancestors: list[Block] = []
    for index, block in enumerate(blocks):
        secret_ancestors = [
            ancestor
            for ancestor in secret_ancestors
            if _is_nested_under(block, ancestor, is_adjacent=blocks[index - 1] is ancestor)
        ]
        inherited_secrecy = max(
            (ancestor.secrecy for ancestor in secret_ancestors), default=Secrecy.TABLE
        )
        if block.secrecy > inherited_secrecy:
            secret_ancestors.append(block)
        block.secrecy = max(block.secrecy, inherited_secrecy)


def _attach_standalone_markers(blocks: list[Block]) -> list[Block]:
    """Apply a marker that is alone on its line to the line above, or else to the line below.

    Between two blank lines its target is ambiguous, so it applies to both.
    """
    remaining_blocks: list[Block] = []
    for index, block in enumerate(blocks):
        if block.kind is not BlockKind.LINE or block.text or not block.secrecy:
            remaining_blocks.append(block)
            continue
        previous_blocks, next_blocks = remaining_blocks[-1:], blocks[index + 1 : index + 2]
        if block.follows_text and previous_blocks:
            targets = previous_blocks
        elif next_blocks and next_blocks[0].follows_text:
            targets = next_blocks
            next_blocks[0].follows_text = False
        else:
            targets = previous_blocks + next_blocks
        for target in targets:
            target.secrecy = max(target.secrecy, block.secrecy)
    return remaining_blocks


def _is_wrapped_line(block: Block, group: list[Block]) -> bool:
    """Return whether `block` can be the next line of the text in `group`."""
    first_block = group[0]
    if block.kind is not BlockKind.LINE or not block.follows_text or _is_label(block):
        return False
    if first_block.kind in (BlockKind.ITEM, BlockKind.QUOTE):
        return True
    if first_block.kind is not BlockKind.LINE or _is_label(first_block):
        return False
    # In a list without bullets, every line has the same indent and the same initial case.
    continues_sentence = block.text[:1].islower() and not first_block.text[:1].islower()
    return continues_sentence or block.depth > first_block.depth or group[-1].text.endswith(",")


def _is_label(block: Block) -> bool:
    """Return whether `block` introduces the lines below it, as `Gear:` and `**Gear**` do."""
    words = block.text.rstrip(" :").split()
    if len(words) > MAX_LABEL_WORD_COUNT or block.text[:1].islower():
        return False
    return block.text.endswith(":") or bool(BOLD_PATTERN.fullmatch(block.text))


def _is_nested_under(block: Block, ancestor: Block, *, is_adjacent: bool) -> bool:
    if BlockKind.HEADING in (block.kind, ancestor.kind):
        is_deeper = block.kind is not BlockKind.HEADING or block.depth > ancestor.depth
        return ancestor.kind is BlockKind.HEADING and is_deeper
    if block.depth > ancestor.depth:
        return True
    if ancestor.kind is BlockKind.LINE and ancestor.plain_text.endswith(":"):
        return is_adjacent or block.follows_text or block.kind is BlockKind.ITEM
    # A quotation directly below a line is its note, even without an indent.
    return block.kind is BlockKind.QUOTE and block.follows_text

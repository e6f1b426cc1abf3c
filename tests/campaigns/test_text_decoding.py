import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaigns.text_decoding import NotTextError, decode_text

TEXTS = ["", "é", "# Éloi", "«É»", "L’été à Noël", "Cœur — “brave”…\r\n", "|---|---|\n" * 30 + "€"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_decode_text_returns_original_text_for_windows_encodings(encoding):
    assert [decode_text(text.encode(encoding)) for text in TEXTS] == TEXTS


def test_decode_text_reads_big_endian_utf_16():
    assert decode_text("\ufeffÉloi 🎲".encode("utf-16-be")) == "Éloi 🎲"


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_decode_text_never_alters_valid_utf_8(text):
    assert decode_text(text.encode()) == text


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0\0\0", b"\x81\x8d\x8f"])
def test_decode_text_rejects_binary_data(data):
    with pytest.raises(NotTextError):
        decode_text(data)

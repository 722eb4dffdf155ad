import pytest

from chimp_studio.encoding import decode
from chimp_studio.errors import InputError
from tests.formats.pieces import open_text, told

LINE = "Praise, my soul, the King of {}, to his feet thy tribute bring; evermore his praises sing"
TUNE = "X:1\nT:{0}\nM:4/4\nK:G\nG2 A2 B2 c2 | d4 B2 G2 |\nw:{0}\n"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((words, "cp1252") for words in ("Händel", "o’er", "blessèd", "© 2001", "Größe")),
        *((LINE.format(word), "cp1252") for word in ("heav’n", "belovèd", "Frère", "naïve", "½", "Så går")),
        ("הנה מה טוב ומה נעים שבת אחים גם יחד", "cp1255"),
        ("Bóg się rodzi, moc truchleje, Pan niebiosów obnażony, ogień krzepnie, światłość", "cp1250"),
        ("Narodil se Kristus Pán, veselme se, z růže kvítek vykvet nám, z života čistého", "cp1250"),
        ("Величит душа моя Господа", "cp1251"),
        ("Κύριε ελέησον, Χριστέ ελέησον", "cp1253"),
        ("いつくしみ深き 友なるイエスは", "cp932"),
        ("Łódź", "utf-16"),
    ],
)
def test_text_is_read_in_its_own_encoding_and_in_utf_8(words, encoding):
    text = TUNE.format(words)
    assert decode(text.encode(encoding)) == decode(text.encode()) == text


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *((word, "cp1252") for word in ("belovèd", "naïve", "à", "È nato", "Genève", "Mañana", "—", "où")),
        *((word, "cp1250") for word in ("Dvořák", "Łódź", "Anioł", "Janáček")),
        *(("Аминь", encoding) for encoding in ("cp1251", "koi8-r")),
        ("Κύριε", "cp1253"),
        ("שלום", "cp1255"),
        ("さくら", "cp932"),
        ("平安夜", "gb18030"),
        ("찬송가", "cp949"),
    ],
)
def test_one_word_among_english_tells_its_code_page(words, encoding):
    for text in (words, "\n".join([LINE.format("heaven")] * 20 + [LINE.format(words)])):
        assert decode(text.encode(encoding)) == decode(text.encode()) == text


def test_a_declared_encoding_is_believed_unless_the_text_is_unicode(tmp_path):
    text = "%%abc-charset iso-8859-2\n" + TUNE.format("Dvořák")
    for encoding in ("iso-8859-2", "utf-8"):
        opened = open_text(tmp_path, "a.abc", text, encoding)
        assert opened.project.score.title == "Dvořák" and not told(opened, "code page")
    with pytest.raises(InputError, match="“klingon”"):
        open_text(tmp_path, "a.abc", "%%abc-charset klingon\n" + TUNE.format("Händel"), "cp1252")


def test_an_accent_typed_apart_joins_its_letter(tmp_path):
    assert open_text(tmp_path, "a.abc", TUNE.format("Noe\u0308l")).project.score.title == "Noël"

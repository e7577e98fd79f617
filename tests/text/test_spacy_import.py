import subprocess
import sys


def test_spacys_command_line_is_imported_only_when_it_is_used():
    code = """if True:
        import sys
        from srl_plugins.text.segmentation import Segmenter

        assert Segmenter("en").words("Owls hunt.") == [(0, 4), (5, 9), (9, 10)]
        assert not [name for name in sys.modules if name.startswith(("spacy.cli", "weasel"))]

        import spacy

        assert "Owls" in spacy.displacy.render(spacy.blank("en")("Owls"), style="ent")
        assert spacy.cli.download.__name__ == "download"
        assert spacy.cli.info.__module__ == "spacy.cli.info"
        assert spacy.info()["spacy_version"] == spacy.__version__
        assert not hasattr(spacy, "owls")
    """
    subprocess.run([sys.executable, "-c", code], check=True)

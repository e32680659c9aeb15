"""What a wrong command line prints. Scripts look for the version in its second line."""

from scoring_core import __version__

USAGE = f"""\
sclite: <OPTIONS>
sclite Version: 2.10, SCTK Version: 1.3 (samescore {__version__})
Inputs:
    -r FILE [trn|stm]           The reference
    -h FILE [trn|ctm [TITLE]]   A hypothesis; repeat it for more systems
    -i rm|swb|spu_id|wsj|sp     How a trn id names its speaker
    -e ENCODING [PROFILE]       ascii, ext_ascii, gb, euc or utf-8, and a language's capitals
    -P                          Read alignments as SGML from standard input
Alignment:
    -s                          Tell capitals from small letters
    -c [NOASCII] [DH]           Score characters; keep ASCII runs whole; drop hyphens
    -D                          A word in brackets may be left out
    -F                          A fragment such as wor- matches the whole word
    -m [ref] [hyp]              Drop segments, or words, outside the other side's times
Outputs:
    -o REPORT...                sum rsum pra all dtl spk snt lur prf sgml nl.sgml stdout none
    -C PLOT...                  det hist bhist sbhist none
    -O FOLDER   -n NAME         Where the files go, and what their names start with
    -l WIDTH                    The width of alignments; 1000
    -f LEVEL                    How much progress to print; 1
    -p                          Print the alignments as SGML for another program
"""

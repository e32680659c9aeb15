"""What HResults prints about itself."""

USAGE = b"""
USAGE: HResults [options] labelList recFiles...

 Scores recognition output against reference labels, as HTK 3.4.1 does. From samescore.

 -a s    Name for the sentence line (SENT)
 -b s    Name for the word line (WORD)
 -c      Compare labels in upper case
 -d N    Score the best of the first N alternatives (1)
 -e s t  Replace label t by s; s may be the null class
 -f      A line per file; with -w, the ROC table
 -g fmt  Format of the hypotheses: HTK, TIMIT, ESPS or SCRIBE
 -h      A table in NIST's style
 -k s    Results per speaker; each % of mask s takes a character of the name
 -m N    Stop after N transcriptions
 -n      NIST's alignment weights
 -p      A confusion matrix of the labels in labelList
 -s      Reduce a triphone a-b+c to b
 -t      Show the alignment of each utterance that has an error
 -u f    Hours in the unit of the false alarm rate (1.0)
 -w      Word spotting, for the keywords in labelList
 -z s    Name of the null class, whose labels are dropped (???)
 -A      Echo the command line
 -C f    Read configuration file f
 -D      Show the configuration
 -G fmt  Format of the references, and of the hypotheses unless -g is given
 -I mlf  Load a master label file
 -L dir  Folder of the references
 -S f    Append the words of file f to the arguments
 -T N    Trace bits: 2 alternatives, 4 speakers, 8 non-keywords, 16 spots
 -V      Show the version table
 -X ext  Extension of the references (lab)

"""

# Logs that were made with -V hold this table, so it names the HTK release that we match.
_MODULES = (
    (b"HResults", b"55:01"),
    (b"HShell", b"54:58"),
    (b"HMem", b"54:58"),
    (b"HMath", b"54:58"),
    (b"HWave", b"54:59"),
    (b"HLabel", b"54:57"),
)
VERSIONS = b"\nHTK Version Information\nModule     Version    Who    Date      : CVS Info\n%b\n" % (
    b"".join(
        b"%-10b 3.4.1      CUED   12/03/09  : $Id: %b.c,v 1.1.1.1 2006/10/11 09:%b jal58 Exp $\n"
        % (module, module, time)
        for module, time in _MODULES
    )
)

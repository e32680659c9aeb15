from array import array

from scoring_core.transcripts import end_to_end


def from_ids(transcripts):
    tokens = array("i")
    offsets = array("q", [0])
    for transcript in transcripts:
        tokens.extend(transcript)
        offsets.append(len(tokens))
    return end_to_end(tokens, offsets)

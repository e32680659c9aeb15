"""What the usual names of a table's columns mean."""

REFERENCE_NAMES = (
    *("reference", "references", "ref", "refs"),
    *("ground_truth", "groundtruth", "truth", "gt", "target"),
)
HYPOTHESIS_NAMES = (
    *("hypothesis", "hypotheses", "hyp", "hyps"),
    *("prediction", "predictions", "pred", "preds", "predicted"),
)
PLURAL_NAMES = ("references", "refs", "hypotheses", "hyps", "predictions", "preds")
TEXT_NAMES = ("text", "sentence", "transcript", "transcription", "wrd")  # Either side's.
TEXT_ROLES = {*REFERENCE_NAMES, *HYPOTHESIS_NAMES, *TEXT_NAMES}
ID_NAMES = (
    *("utterance_id", "utt_id", "uttid", "cut_id", "segment_id", "sample_id", "audio_id", "id"),
    *("key", "utt", "audio_filepath", "audio_path", "audio_file", "wav_filename", "wav_path"),
    *("file_name", "filename", "file_path", "filepath", "path", "file", "wav"),
)
SPEAKER_NAMES = ("speaker", "speaker_id", "spk", "spk_id", "client_id")
SYSTEM_NAMES = (
    *("model", "model_name", "model_id", "asr_model", "checkpoint"),
    *("system", "system_name", "system_id", "asr_system", "engine", "provider"),
)
AUDIO_EXTENSIONS = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".sph", ".webm", ".mp4")
KNOWN_NAMES = {*TEXT_ROLES, *ID_NAMES, *SPEAKER_NAMES}


def plain_name(name: str) -> str:
    return name.strip().lower().replace(" ", "_").replace("-", "_")


def role(name: str) -> str:
    """The known name that a heading stands for, if any: `pred_text` is `pred`."""
    name = plain_name(name)
    side, _, ending = name.rpartition("_")
    is_side = side in REFERENCE_NAMES or side in HYPOTHESIS_NAMES
    return side if is_side and ending in TEXT_NAMES else name


def is_known(name: str) -> bool:
    return role(name) in KNOWN_NAMES


def names_audio(cell: str) -> bool:
    return cell.strip().lower().endswith(AUDIO_EXTENSIONS)

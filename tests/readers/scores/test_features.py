import numpy as np
import polars as pl
import pytest

import detectrank

ROWS = 40
KDD = """duration protocol_type service flag src_bytes dst_bytes land wrong_fragment urgent hot
num_failed_logins logged_in num_compromised root_shell su_attempted num_root num_file_creations
num_shells num_access_files num_outbound_cmds is_host_login is_guest_login count srv_count
serror_rate same_srv_rate dst_host_count dst_host_same_src_port_rate"""
UNSW = """dur proto service state spkts dpkts sbytes dbytes rate sttl dttl sload dload sloss dloss
sinpkt dinpkt sjit djit swin stcpb dtcpb dwin tcprtt synack ackdat smean dmean trans_depth
response_body_len ct_srv_src ct_state_ttl is_ftp_login ct_ftp_cmd is_sm_ips_ports"""
CIC = """Destination Port,Flow Duration,Total Fwd Packets,Total Length of Bwd Packets,Flow Bytes/s,\
Fwd Packet Length Std,Flow IAT Mean,Fwd PSH Flags,SYN Flag Count,Down/Up Ratio,Average Packet Size,\
Fwd Avg Bytes/Bulk,Fwd Avg Bulk Rate,Init_Win_bytes_forward,act_data_pkt_fwd,min_seg_size_forward,\
Active Mean,Idle Max,Fwd Header Length.1"""
WORDS = {"protocol_type": "tcp", "proto": "tcp", "service": "http", "flag": "SF", "state": "FIN"}


def table(*headings):
    random, label = np.random.default_rng(0), np.arange(ROWS) % 2
    columns = {name: WORDS.get(name) or random.normal(3 * label).round(2) for name in headings}
    return pl.DataFrame({"label": label, **columns})


def compared(frame, **options):
    return detectrank.compare(frame, intervals=False, as_reported=True, **options)


def scored(frame, **options):
    return sorted(tool.name for tool in compared(frame, **options).tools)


@pytest.mark.parametrize(
    "features",
    [
        ["bytes", "duration", "port"],
        ["dstPort", "bytes_toserver", "id.resp_p", "orig_pkts", "url_length", "status_code"],
        KDD.split(),
        UNSW.split(),
        CIC.split(","),
        [*(f"V{n}" for n in range(1, 29)), "Amount"],
        [f"feature_{n}" for n in range(300)],
        ["value"],
    ],
)
def test_features_are_not_scored(features):
    assert scored(table(*features, "forest", "rf_prob")) == ["forest", "rf_prob"]


def test_the_features_are_named_and_may_be_scored_on_request():
    frame = table("bytes", "port", "acme")
    assert "Left out: 'bytes', 'port' (features)" in " ".join(compared(frame).caveats)
    assert scored(frame) == ["acme"]
    assert scored(frame, score=["bytes", "acme"]) == ["acme", "bytes"]


def test_detectors_whose_names_hold_a_measure_are_scored():
    names = ["alert_count", "byte_cnn", "entropy_score", "port_scan", "rate_limiter", "v1", "v2"]
    assert scored(table(*names)) == names
    names = ["FeatureBagging", "PCA", "Snyk Code", "entropy", "n_gram", "relativeEntropy"]
    assert scored(table(*names)) == names
    assert scored(table("bytes", "url_entropy", "relativeEntropy")) == ["relativeEntropy"]
    assert scored(table("value")) == ["value"]


def test_an_unknown_column_among_many_features_gets_a_question():
    frame = table(*UNSW.split(), "acme", "score")
    with pytest.raises(detectrank.InputError, match=r"'acme' could be .* 'score', with --score"):
        compared(frame)
    assert scored(frame, score=["acme", "score"]) == ["acme", "score"]


def test_features_alone_are_no_detectors():
    with pytest.raises(detectrank.InputError, match=r"no column of scores .*'bytes'.* --score"):
        compared(table("bytes", "port"))


def test_predictions_among_hundreds_of_text_columns_are_read(write):
    notes = {f"note{n}": pl.lit("seen") for n in range(260)}
    answers = pl.Series(["blocked"] * 10 + ["passed"] * 30)
    text = table().with_columns(**notes, acme=answers).write_csv()
    (tool,) = compared(write("wide.csv", text)).tools
    assert (tool.name, tool.counts.tp, tool.counts.fp) == ("acme", 5, 5)


def test_a_detector_far_to_the_right_is_found_and_too_many_are_refused():
    times = [f"step{n}_ms" for n in range(260)]
    assert scored(table(*times, "acme")) == ["acme"]
    with pytest.raises(detectrank.InputError, match="200 tools"):
        compared(table(*(f"model{n}" for n in range(300))))

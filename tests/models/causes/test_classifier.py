import pytest
from causes_data import DATA, evidence_of_texts, for_training, labels_in, rows_of, sampled_causes
from evaluate_causes import balanced, judge

from saijiki.agents.causes import SHIPPED
from saijiki.models.causes.classifier import Classifier, question
from saijiki.models.causes.names import typed_key


def test_scoring_in_bulk_agrees_with_the_features_that_labels_keep():
    evidence = evidence_of_texts([sentence for sentence, _ in rows_of(DATA / "everyday.tsv")[::5]])
    classifier, pairs, model = Classifier(evidence), evidence.candidates(), SHIPPED.model()
    pairs = pairs[~pairs.is_contrary]
    frozen = classifier.freeze(pairs)
    assert {question(features) for features in frozen} == set(model)
    one_by_one = [model[question(features)].predict_one(features) for features in frozen]
    assert classifier.probabilities(model, pairs) == pytest.approx(one_by_one, abs=0.005)


def probability(cause, effect, texts):
    evidence = evidence_of_texts(texts)
    pairs = evidence.named([f"{typed_key(cause):016x}{typed_key(effect):016x}"])
    return Classifier(evidence).probabilities(SHIPPED.model(), pairs)[0]


def test_direction_and_the_parse_count():
    texts = ["墜落の原因は故障だ。", "摩耗により破断し、散歩した。"]
    assert probability("故障", "墜落", texts) > 0.5 > probability("墜落", "故障", texts)
    assert probability("摩耗", "破断", texts) > 0.5 > probability("摩耗", "散歩", texts)


@pytest.mark.parametrize("text", ["転倒の原因は骨折だ。", "転倒するために骨折する。", "転倒しないと骨折する。"])
def test_a_pair_that_is_only_reversed_or_denied_is_no_cause_however_often_it_is_said(text):
    assert probability("転倒", "骨折", [opening + text for opening in ("", "やはり", "今年も", "たぶん")]) == 0


def test_independent_reports_count_for_more_than_copies():
    copies = ["剪定により開花した。"] * 4
    reports = [opening + copies[0] for opening in ("", "やはり", "今年も", "ようやく")]
    assert probability("剪定", "開花", reports) > probability("剪定", "開花", copies)


def test_the_test_set_is_large_and_shares_no_cause_with_training():
    training, test = labels_in("labels.tsv"), labels_in("test.tsv")
    assert len(balanced(test)) >= 800
    assert {label.cause for label in test} <= set(sampled_causes("test"))
    assert for_training(training) == training
    assert len({label.id for label in training + test}) == len(training + test)
    assert {label.class_ for label in training + test} == {"cause", "none"}


def test_blind_judgements_are_scored_by_group(tmp_path, capsys):
    key, judged = tmp_path / "key.tsv", tmp_path / "judged.tsv"
    key.write_text("1\ta\tlisted\n2\tb\tunlisted\n3\tc\tlisted\n")
    judged.write_text("1\tcause\n2\t猛暑\t書類\tnone\n", "utf-8")
    with pytest.raises(SystemExit, match="the first being 3"):
        judge(key, judged)
    judged.write_text("3\tnone\n2\tnone\n1\tcause\n")
    judge(key, judged)
    assert capsys.readouterr().out.splitlines() == [
        "listed: 1 of 2, 50.0% (95%: 9.5% to 90.5%)",
        "unlisted: 0 of 1, 0.0% (95%: 0.0% to 79.3%)",
    ]

use crate::assert_has;
use crate::common::run;

#[test]
fn completions_know_the_subcommands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&["completions", shell], "").success();
        assert_has(&script, &["perft", "two-players"]);
    }
}

#[test]
fn there_is_a_manual_page_for_each_subcommand() {
    assert_has(
        &run(&["man"], "").success(),
        &[".TH reversi 1", r"reversi\-play(1)"],
    );
    let page = run(&["man", "play"], "").success();
    assert_has(&page, &[r"\-\-two\-players"]);
    assert_eq!(run(&["man", "nothing"], "").code, Some(2));

    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    run(&["man", "--out", pages.to_str().unwrap()], "").success();
    assert!(pages.join("reversi.1").exists());
    assert_eq!(
        std::fs::read_to_string(pages.join("reversi-play.1")).unwrap(),
        page
    );
}

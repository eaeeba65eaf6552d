//! `report --html`, in a real browser.

use reversi::{Reader, Record};
use serde_json::json;

use crate::browser::{Browser, END, HOME, LEFT, RIGHT};
use crate::{Sandbox, common, moves};

const NAME: &str = "</script><img src=x onerror=alert(1)>&amp;\"";
const BOARD: &str = "document.querySelector('.board').dataset.board";

fn board_after(record: &Record, discs: usize) -> String {
    let mut game = record.game.clone();
    game.undo(game.squares().count() - discs).unwrap();
    game.position().board()
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_steps_through_every_game_and_keeps_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "book.txt",
        format!("f5\n{}\n{}\n", common::PASS, common::END),
    );
    let flags = "--games 6 --seed 1 --openings book.txt --sprt 0,5 --concurrency 1";
    sandbox.json(&format!(
        "match random random {flags} --set '1:name={NAME}' --out out"
    ));
    sandbox.json("report out --html report.html");
    assert!(!sandbox.read("report.html").contains("http"));
    let browser = Browser::open(&sandbox.path("report.html"));
    let count = |what: &str| browser.eval(&format!("document.querySelectorAll('{what}').length"));
    assert_eq!(count("img"), 0);
    assert_eq!(count("#crosstable tr"), 3);
    assert_eq!(count(".histogram rect"), 17);
    assert_eq!(count(".elo polyline, .llr polyline"), 2);
    for place in ["h1", "#crosstable", "#games", "#game"] {
        let text = browser.eval(&format!("document.querySelector('{place}').textContent"));
        assert!(text.as_str().unwrap().contains(NAME), "{place}: {text}");
    }
    for record in Reader::open(sandbox.path("out/games.jsonl")).unwrap() {
        let record = record.unwrap();
        let last = record.game.squares().count();
        let steps: [(&[&str], _); 3] = [(&[END], last), (&[LEFT], last - 1), (&[HOME, RIGHT], 1)];
        for (keys, discs) in steps {
            browser.press(keys);
            assert_eq!(browser.eval(BOARD), json!(board_after(&record, discs)));
        }
        browser.press(&["n"]);
    }
    assert_eq!(browser.eval("location.hash"), "#5");
}

#[test]
fn a_page_holds_no_more_games_than_it_is_asked_to() {
    let sandbox = Sandbox::new();
    sandbox.json("match easy random medium --games 4 --out out");
    sandbox.json("report out --html report.html --html-games 5");
    let page = sandbox.read("report.html");
    assert_eq!(page.matches("\"index\":").count(), 5);
    assert!(page.contains("The first 5 games"));
}

#[test]
#[ignore = "needs Chromium"]
fn the_list_finds_losses_and_pairings_and_a_link_never_shows_another_game() {
    let sandbox = Sandbox::new();
    sandbox.json("match 1 2 random --games 100 --seed 1 --notes --out 'my games'");
    sandbox.json("report 'my games' --html report.html");
    let browser = Browser::open(&sandbox.path("report.html"));
    let text = |id: &str| browser.eval(&format!("document.getElementById('{id}').textContent"));
    let filter = |choices: [&str; 3]| {
        for (menu, value) in ["player", "outcome", "opponent"].into_iter().zip(choices) {
            browser.eval(&format!(
                "Object.assign(document.getElementById('{menu}'), {{value: '{value}'}}).onchange()"
            ));
        }
        text("count")
    };
    let follow = |link: &str| {
        browser.eval(&format!("new Promise((done) => {{ addEventListener('hashchange', done); location.hash = '{link}'; }}).then(() => 0)"));
    };
    let games = sandbox.games("my games");
    let lost = |game: &&serde_json::Value| {
        game[if game["margin"].as_i64() > Some(0) {
            "white"
        } else {
            "black"
        }] == "1"
            && game["margin"] != 0
    };
    assert_eq!(text("count"), "1 to 250 of 300 games");
    assert_eq!(
        filter(["1", "lost", ""]),
        format!("{} games", games.iter().filter(lost).count())
    );
    let white_won = games
        .iter()
        .filter(|game| game["margin"].as_i64() < Some(0));
    assert_eq!(
        filter(["", "lost", ""]),
        format!("{} games", white_won.count())
    );
    assert_eq!(
        browser.eval("document.getElementById('outcome').selectedOptions[0].text"),
        "White won"
    );
    assert_eq!(filter(["random", "", "2"]), "100 games");
    assert_eq!(filter(["1", "forfeit", ""]), "No game matches.");

    follow("player=random&opponent=1");
    assert_eq!(text("count"), "100 games");
    filter(["1", "forfeit", ""]);
    follow("277");
    let menus = "[...document.querySelectorAll('.choices select')].map((it) => it.value).join('')";
    assert_eq!(
        (browser.eval(menus), text("count")),
        (json!(""), json!("251 to 300 of 300 games"))
    );
    let review = sandbox
        .run("analyze 'my games' --index 277 --level 1")
        .success();
    assert!(review.starts_with("Game 277: "), "{review}");
    assert!(text("game").as_str().unwrap().starts_with("Game 277."));
    assert_eq!(
        text("command"),
        "reversi analyze 'my games/games.jsonl' --index 277"
    );
    assert_eq!(
        browser.eval("document.querySelectorAll('#graph polyline').length"),
        2
    );
    assert_eq!(
        browser.eval("Math.abs(document.getElementById('shown').getBoundingClientRect().top) < 40"),
        true
    );
    follow("300");
    assert_eq!(text("notice"), "Game 300 is not in this page.");
    assert_eq!(
        browser.eval("document.getElementById('shown').hidden"),
        true
    );

    let early = games
        .iter()
        .find(|game| moves(game).len() < 120 && game["margin"] != 0)
        .unwrap();
    follow(&early["index"].to_string());
    assert!(
        text("game")
            .as_str()
            .unwrap()
            .contains("The winner also gets the")
    );
    assert!(text("crosstable").as_str().unwrap().contains("v random"));
}

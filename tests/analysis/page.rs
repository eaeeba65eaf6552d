use std::fs;

use serde_json::{Value, json};

use crate::common::browser::evaluate;
use crate::common::json_lines;
use crate::{GAME, analyze, from_end};

/// Uses the page as a reader would, and notes what it shows after each step.
const VISIT: &str = r##"
const one = (selector) => document.querySelector(selector);
const look = () => ({
  status: one(".status").textContent,
  played: one("#played").textContent,
  row: one("#moves .current")?.cells[0].textContent,
  marked: [...document.querySelectorAll(".square")].findIndex((s) => s.matches(".marked")),
  cursor: Number(one("#cursor").getAttribute("x1")),
  points: one("#graph polyline").points.length,
  summary: [...one("#summary tbody tr").cells].map((cell) => cell.textContent),
});
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const seen = {};
const [board, graph] = [".board", "#graph"].map((part) => one(part).getBoundingClientRect());
seen.beside = graph.left >= board.right && graph.top < board.bottom;
press("End");
seen.end = look();
const dot = document.querySelectorAll("#graph circle")[30].getBoundingClientRect();
one("#graph").dispatchEvent(new MouseEvent("click", { clientX: dot.x + dot.width / 2, clientY: dot.y }));
seen.clicked = look();
one("#moves tbody tr").click();
seen.first = look();
one("#games").selectedIndex = 1;
one("#games").dispatchEvent(new Event("change"));
seen.other = look();
press("ArrowRight");
seen.blunder = look();
const menuKey = new KeyboardEvent("keydown", { key: "ArrowLeft", bubbles: true, cancelable: true });
one("#games").dispatchEvent(menuKey);
seen.fromMenu = { ...look(), handled: menuKey.defaultPrevented, address: location.hash };
history.replaceState(null, "", "#1.30");
dispatchEvent(new Event("hashchange"));
seen.linked = { ...look(), menu: one("#games").selectedIndex };
seen.forfeit = one("#games").options[2].text;
seen.injected = document.querySelectorAll("img").length;
seen.fetched = performance.getEntriesByType("resource").length;
return seen;
"##;

#[test]
#[ignore = "needs Chromium"]
fn the_page_steps_through_each_game_with_its_graph_and_scores() {
    let name = "</script><img src=x>&amp;";
    let games = json!({"black": name, "white": "Bo", "moves": GAME}).to_string()
        + "\n"
        + &from_end("a6")
        + "\n"
        + &json!({"moves": "f5", "margin": 64, "termination": "illegal"}).to_string();
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let args = ["--level", "7", "--json", "--html", page.to_str().unwrap()];
    let game = &json_lines(&analyze(&args, &games).success())[0];
    let seen = evaluate(&fs::read_to_string(page).unwrap(), VISIT);
    let text = |value: &Value| value.as_str().unwrap().to_owned();

    assert_eq!(seen["beside"], true);
    assert_eq!([&seen["injected"], &seen["fetched"]], [0, 0]);
    assert!(
        text(&seen["end"]["status"]).contains("Black 42, White 22; game over"),
        "{seen}"
    );
    assert_eq!(seen["end"]["points"], 61);
    assert_eq!(seen["end"]["summary"][0], format!("{name} (Black)"));
    let lost = game["summary"]["black"]["discs_lost"].as_f64().unwrap();
    assert_eq!(seen["end"]["summary"][2], format!("{lost:.2}"));

    assert_eq!(
        [&seen["clicked"]["row"], &seen["first"]["row"]],
        ["30", "1"]
    );
    let cursors = ["first", "clicked", "end"].map(|step| seen[step]["cursor"].as_f64().unwrap());
    assert!(cursors[0] < cursors[1] && cursors[1] < cursors[2], "{seen}");

    assert_eq!(seen["other"]["marked"], 0, "a1 is the best move");
    let blunder = "1. Black played a6?? (−16), losing 18 discs. Better was a1 (+2).";
    assert_eq!(seen["blunder"]["played"], blunder);
    assert_eq!(
        seen["blunder"]["marked"], 0,
        "the better move, and not the reply"
    );

    let from_menu = &seen["fromMenu"];
    assert_eq!(
        [&from_menu["handled"], &from_menu["address"]],
        [&json!(true), &json!("#2.0")]
    );
    assert_eq!(from_menu["played"], "The starting position.");
    assert_eq!(
        [&seen["linked"]["menu"], &seen["linked"]["row"]],
        [&json!(0), &json!("30")]
    );
    assert!(text(&seen["forfeit"]).ends_with(": White forfeited with an illegal move"));
}

#[test]
#[ignore = "needs Chromium"]
fn games_of_two_matches_that_share_an_index_can_each_be_opened() {
    let games = ["Ada", "Ben"].map(|name| {
        json!({"index": 0, "match": name, "black": name, "white": "Cy", "moves": "f5d6"})
            .to_string()
    });
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let args = [
        "analyze",
        "-",
        "--level",
        "1",
        "--html",
        page.to_str().unwrap(),
    ];
    crate::common::run(&args, games.join("\n")).success();
    let visit = r##"
        const [menu, about] = ["games", "about"].map((id) => document.getElementById(id));
        return [1, 0].map((place) => {
          menu.selectedIndex = place;
          menu.onchange();
          return [location.hash, about.textContent.slice(0, 3)];
        });"##;
    let seen = evaluate(&fs::read_to_string(page).unwrap(), visit);
    assert_eq!(seen, json!([["#0-2.0", "Ben"], ["#0.0", "Ada"]]));
}

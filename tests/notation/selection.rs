//! The flags that select games.

use crate::common::sandbox::Sandbox;
use crate::common::{END, json_lines};

const GAMES: &str = r#"black,white,date,moves
Ann Lee,Bob,2010.05.01,f5d6c3d3c4f4
Bob,"Lee, Ann",2020,f5d6c4d3c3f4
Cy,Ann Lee,,c4e3f6e6f5c5
Cy,Bob,2021,f5f6e6
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("games", GAMES);
    sandbox
}

#[test]
fn each_flag_keeps_its_games_and_says_how_many_it_left_out() {
    let sandbox = sandbox();
    for (flags, kept, message) in [
        ("--player 'ann lee'", "Ann Lee;Bob;Cy", "left out 1"),
        ("--player lee --color white", "Bob;Cy", "left out 2"),
        (
            "--years 2010-2020",
            "Ann Lee;Bob",
            "left out 2, 1 of them because they have no date",
        ),
        ("--reaches f5d6c3d3c4", "Ann Lee;Bob;Cy", "left out 1"),
        ("--reaches d3c3c4 --years 2021", "Cy", "left out 3"),
        (&format!("--reaches '{END}'"), "", "left out 4"),
    ] {
        let outcome = sandbox.run(&format!("convert games {flags}"));
        assert!(outcome.stderr.contains(message), "{flags}: {outcome:?}");
        let games = json_lines(&outcome.success());
        let names: Vec<_> = games
            .iter()
            .map(|game| game["black"].as_str().unwrap())
            .collect();
        assert_eq!(names.join(";"), kept, "{flags}");
    }
    sandbox.fails("convert games --color white", 2, "--player");
    sandbox.fails("convert games --reaches f5a1", 2, "a1 turns no disc");
}

#[test]
fn analyze_solve_and_book_build_select_alike() {
    let sandbox = sandbox();
    assert_eq!(
        sandbox.json("analyze games --level 1 --player bob --color black")["white"],
        "Lee, Ann"
    );
    sandbox.write("endings", format!("black,start\nAnn,{END}\nBob,{END}\n"));
    assert_eq!(sandbox.json("solve endings --player bob")["number"], 2);
    sandbox.warns(
        "book build --out b --from games --player bob --color white",
        "left out 2",
    );
    let replies = &sandbox.json("book show b f5")["moves"];
    assert_eq!([&replies[0]["games"], &replies[1]["games"]], [1, 1]);
}

#[test]
fn a_name_that_wthor_has_cut_matches_its_full_form() {
    let sandbox = Sandbox::new();
    let names = [
        "Van Den Biggelaar N",
        "Rodriguez Gutierrez",
        "De La Boisserie Ab",
        "Lee N",
    ];
    let rows = names.map(|name| format!("{name},Bo,f5\n"));
    sandbox.write("games", format!("black,white,moves\n{}", rows.concat()));
    for (wanted, found) in [
        ("Nicky van den Biggelaar", &names[..1]),
        ("Biggelaar Nicky", &names[..1]),
        ("Ana Rodriguez Gutierrez", &names[1..2]),
        ("de la Boisserie Ab Jean", &names[2..3]),
        ("Nicky", &[]),
        ("Lee Nicky", &[]),
        ("Piet van den Biggelaar", &[]),
    ] {
        let games = json_lines(
            &sandbox
                .run(&format!("convert games --player '{wanted}'"))
                .success(),
        );
        let names: Vec<_> = games
            .iter()
            .map(|game| game["black"].as_str().unwrap())
            .collect();
        assert_eq!(names, found, "{wanted}");
    }
}

#[test]
fn several_players_who_match_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games",
        "black,white,moves\nLee Ann,Lee Bo,f5\nCy,Lee Bo,f5\nLee Di,Cy,f5\n",
    );
    sandbox.warns(
        "convert games --player lee",
        "Lee Ann (1); Lee Bo (2); Lee Di (1)",
    );
    assert!(
        !sandbox
            .run("convert games --player 'lee bo'")
            .stderr
            .contains("warning")
    );
}

#[test]
fn unique_keeps_one_of_the_games_that_are_mirror_images() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games",
        "f5d6c3\n\ne6f4c3\n\nf5f6\n\nc4e3f6\n\nd3c5f6\n\nf5d6\n\nf5f6\n",
    );
    let outcome = sandbox.run("convert games --unique --to text");
    assert!(
        outcome.stderr.contains("left out 4 of the 7"),
        "{outcome:?}"
    );
    assert_eq!(outcome.success(), "f5d6c3\nf5f6\nf5d6\n");
}

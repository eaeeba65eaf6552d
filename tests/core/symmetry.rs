use reversi::{Game, Square, Symmetry};

use crate::random_game;

#[test]
fn each_symmetry_moves_the_corners_as_its_name_says() {
    let corners: [Square; 2] = ["a1", "h1"].map(|name| name.parse().unwrap());
    let images = Symmetry::ALL.map(|it| {
        corners
            .map(|corner| corner.transformed(it).to_string())
            .concat()
    });
    assert_eq!(
        images,
        [
            "a1h1", "h1a1", "a8h8", "h8a8", "a1a8", "a8a1", "h1h8", "h8h1"
        ]
    );
}

#[test]
fn a_transformed_game_is_legal_and_comes_back() {
    for seed in 0..50 {
        let game = random_game(seed, 10 + seed as usize);
        let (canonical, way) = game.position().canonical();
        assert_eq!(game.position().transformed(way), canonical);
        for symmetry in Symmetry::ALL {
            let image = game.transformed(symmetry);
            let mut replayed = Game::from_position(image.start());
            replayed
                .play_all(image.plies().iter().map(|ply| ply.mv))
                .unwrap();
            assert_eq!(replayed, image);
            assert_eq!(
                image.position().legal_moves(),
                game.position().legal_moves().transformed(symmetry)
            );
            assert_eq!(image.position().canonical().0, canonical);
            assert_eq!(image.transformed(symmetry.inverse()), game);
        }
    }
}

/* A bot that takes a corner when it can.
 * Build it with `cc -o starter starter.c`, and rate it with `reversi rate bot:./starter`. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Picks one of the legal moves. board[0] is a1, board[7] is h1, and each is X, O or -. */
static const char *choose(const char *board, char side, long milliseconds, char **moves, int count) {
  (void)board, (void)side, (void)milliseconds;
  for (int i = 0; i < count; i++) {
    if (strstr("a1 h1 a8 h8", moves[i])) {
      return moves[i];
    }
  }
  return moves[rand() % count];
}

int main(void) {
  char line[512];
  while (fgets(line, sizeof line, stdin)) {
    char *words[64 + 3];
    int count = 0;
    for (char *word = strtok(line, " \r\n"); word && count < 64 + 3; word = strtok(NULL, " \r\n")) {
      words[count++] = word;
    }
    if (count < 4) {
      return 1;
    }
    puts(choose(words[0], words[1][0], atol(words[2]), words + 3, count - 3));
    /* Without the flush, the answer would wait in a buffer and never arrive. */
    fflush(stdout);
  }
  return 0;
}

"""What a notebook shows and saves: sentences, tables, figures, the leaderboard and the scorecard."""

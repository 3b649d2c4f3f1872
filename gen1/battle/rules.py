"""Generation I's BattleRules."""

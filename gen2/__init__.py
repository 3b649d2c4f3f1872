"""Generation II: the facts, readers, screens, arithmetic and story of Gold, Silver and Crystal."""

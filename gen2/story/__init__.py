"""The story of Gold, Silver and Crystal."""

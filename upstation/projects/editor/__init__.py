"""The live editor: three panes that save as they are typed in."""

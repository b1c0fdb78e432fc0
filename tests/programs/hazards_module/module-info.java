module hazards.modular {}

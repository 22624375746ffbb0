#include "commands/program.hpp"

int main(int count, char** words) { return editgauge::cli::run_program({words + 1, words + count}); }

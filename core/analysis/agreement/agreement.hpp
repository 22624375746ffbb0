#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "agreement/opinions.hpp"
#include "results/table.hpp"

namespace editgauge {

struct AgreementFigure {
  double value = 0;  ///< NaN if it is not defined
  std::optional<Range> ci95;
};

struct AgreementFigures {
  std::size_t n = 0;      ///< edits or votes; among raters, their single ratings or votes
  std::size_t nulls = 0;  ///< those that the entry has no score for
  AgreementFigure spearman;
  AgreementFigure kendall;
  AgreementFigure accuracy;
};

/// Of an entry, or of one rater, with people on one scale.
struct Agreement {
  AgreementFigures overall;
  std::map<std::string, AgreementFigures> by_task;
};

struct ScaleAgreement {
  Scale scale;
  std::vector<Agreement> entries;  ///< one for each column
  Agreement raters;                ///< each against the mean of the others
};

/// How well a run's entries agree with people.
struct Study {
  Study(std::vector<Column> of_roster, std::vector<Scale> opinions);

  std::vector<Column> columns;
  std::vector<ScaleAgreement> scales;
};

/// Those on which the entry and people differ most: by rank, or for votes by the lead of the edit that lost.
std::vector<const Opinion*> worst_disagreements(const Scale& scale, const Column& column, std::size_t most);

Json as_json(const Study& study);
std::string as_text(const Study& study);

struct AgreementTable {
  std::string title;
  Table rows;
  std::string sides;
};

/// Those of one scale, which the text and the report both show.
std::vector<AgreementTable> tables_of(const ScaleAgreement& found, std::span<const Column> columns);

}  // namespace editgauge

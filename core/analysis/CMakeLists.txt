find_package(pugixml REQUIRED)

editgauge_layer(editgauge_analysis QUICK FOLDERS agreement compare export ranking report USES editgauge_data)
target_link_libraries(editgauge_analysis PRIVATE opencv_imgcodecs pugixml::pugixml)

set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
editgauge_embed(editgauge_analysis report.html ${assets}/page.html)
editgauge_embed(editgauge_analysis report.css ${assets}/report.css)
set(every_page ${assets}/dom.js ${assets}/charts.js)
editgauge_embed(editgauge_analysis report.js ${every_page} ${assets}/sections.js ${assets}/gallery.js
  ${assets}/agreement.js ${assets}/main.js)
editgauge_embed(editgauge_analysis ranking.js ${every_page} ${assets}/ranking.js)
editgauge_embed(editgauge_analysis grading.js ${every_page} ${assets}/grading.js)

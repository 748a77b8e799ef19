# The example site: "npm start" serves it. Its records are sample data; see README.md.
name: Sample Library
description: Sample data, written by a language model for well-known works. These are not any library's holdings.

sources:
  catalogue:
    title: The sample catalogue
    files: records/*.xml
    complete: true

datasets:
  maps: { title: Maps, description: "Maps, atlases and a globe.", query: "type:Map" }
  incunabula: { title: Incunabula, description: Books printed before 1501., query: "type:Book year:..1500" }

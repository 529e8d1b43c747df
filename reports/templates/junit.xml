<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{{tests}}" failures="{{failures}}" errors="0" time="{{time}}">
  <testsuite name="{{suite}}" tests="{{tests}}" failures="{{failures}}" errors="0" skipped="0" time="{{time}}">
{{#cases}}
    <testcase name="{{name}}" classname="{{class}}" file="{{file}}" line="{{line}}" time="{{time}}">
{{#failure}}
      <failure type="{{failure}}" message="{{message}}">{{message}}</failure>
{{/failure}}
{{^failure}}
{{#message}}
      <system-out>{{message}}</system-out>
{{/message}}
{{/failure}}
    </testcase>
{{/cases}}
  </testsuite>
</testsuites>

<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="31" lines-covered="17" line-rate="0.5483" branches-valid="5" branches-covered="4" branch-rate="0.8" timestamp="1798911953895" complexity="0" version="0.1">
  <sources>
    <source>/project</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.5483" branch-rate="0.8">
      <classes>
        <class name="calc.js" filename="src/calc.js" line-rate="0.6537999999999999" branch-rate="1">
          <methods>
            <method name="add" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="half" hits="0" signature="()V">
              <lines>
                <line number="5" hits="0"/>
              </lines>
            </method>
            <method name="double" hits="1" signature="()V">
              <lines>
                <line number="9" hits="1"/>
              </lines>
            </method>
            <method name="square" hits="0" signature="()V">
              <lines>
                <line number="10" hits="0"/>
              </lines>
            </method>
            <method name="total" hits="1" signature="()V">
              <lines>
                <line number="13" hits="1"/>
              </lines>
            </method>
            <method name="empty" hits="0" signature="()V">
              <lines>
                <line number="17" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="1" branch="true" condition-coverage="100% (2/2)"/>
            <line number="2" hits="1" branch="false"/>
            <line number="3" hits="1" branch="false"/>
            <line number="4" hits="1" branch="false"/>
            <line number="5" hits="0" branch="false"/>
            <line number="6" hits="0" branch="false"/>
            <line number="7" hits="0" branch="false"/>
            <line number="8" hits="1" branch="false"/>
            <line number="9" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="10" hits="1" branch="false"/>
            <line number="11" hits="1" branch="false"/>
            <line number="12" hits="1" branch="false"/>
            <line number="13" hits="1" branch="true" condition-coverage="100% (1/1)"/>
            <line number="14" hits="1" branch="false"/>
            <line number="15" hits="1" branch="false"/>
            <line number="16" hits="1" branch="false"/>
            <line number="17" hits="1" branch="false"/>
            <line number="18" hits="0" branch="false"/>
            <line number="19" hits="0" branch="false"/>
            <line number="20" hits="0" branch="false"/>
            <line number="21" hits="0" branch="false"/>
            <line number="22" hits="0" branch="false"/>
            <line number="23" hits="0" branch="false"/>
            <line number="24" hits="1" branch="false"/>
            <line number="25" hits="1" branch="false"/>
            <line number="26" hits="1" branch="false"/>
          </lines>
        </class>
        <class name="idle.js" filename="src/idle.js" line-rate="0" branch-rate="0">
          <methods>
            <method name="(empty-report)" hits="0" signature="()V">
              <lines>
                <line number="1" hits="0"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="0" branch="true" condition-coverage="0% (0/1)"/>
            <line number="2" hits="0" branch="false"/>
            <line number="3" hits="0" branch="false"/>
            <line number="4" hits="0" branch="false"/>
            <line number="5" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>

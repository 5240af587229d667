@echo off
rem Runs Connecta EE's command line. In a source checkout, build first with: mvn -Dquick -DskipTests package
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
set "jar=%~dp0..\lib\connecta-launcher.jar"
if exist "%~dp0..\pom.xml" set "jar=%~dp0..\target\connecta-launcher.jar"
"%java%" "@%~dp0jvm.options" %JAVA_OPTS% -jar "%jar%" %*
exit /b %errorlevel%
